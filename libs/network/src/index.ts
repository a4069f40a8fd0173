export { withNetworkAdvice } from './advice.ts';
export { agentFor, proxyDispatcher, routeThroughProxies } from './clients.ts';
export { proxyFor, proxyProblems } from './proxies.ts';
