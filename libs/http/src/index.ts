export { addressForServices, hostForServices, listen } from './addresses.ts';
export { answerWithProblems, HttpProblem, PROBLEM_TYPE } from './problems.ts';
export { closeServer, createServer, hangUpSignal } from './server.ts';
