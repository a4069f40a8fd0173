import { readNight } from './src/night.js';
import { phaseAt } from './src/phase.js';
import { draw } from './src/picture.js';

try {
  const { name, lit, daysToFull } = phaseAt(readNight(process.argv[2]));
  console.log(`\n${draw(lit / 2)}\n`);
  console.log(`${name}, ${Math.round(lit * 100)}% lit.`);
  if (name !== 'Full moon') console.log(`Full in about ${Math.round(daysToFull)} days.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
