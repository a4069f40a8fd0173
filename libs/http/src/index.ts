export { addressForServices, hostForServices, listen } from './addresses.ts';
export { FieldsProblem, HttpProblem, PROBLEM_TYPE, refusalProblem } from './problems.ts';
export { closeServer, createServer, hangUpSignal } from './server.ts';
