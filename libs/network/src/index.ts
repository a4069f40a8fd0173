export { withNetworkAdvice } from './advice.ts';
export { agentFor, proxyDispatcher, routeThroughProxies } from './clients.ts';
export { isLoopback } from './loopback.ts';
export { namesProxy, proxyFor, proxyProblems } from './proxies.ts';
