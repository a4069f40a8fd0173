export { withNetworkAdvice } from './advice.ts';
export { agentFor, proxyDispatcher, routeThroughProxies } from './clients.ts';
export { namesProxy, proxyFor, proxyProblems } from './proxies.ts';
