export { findNatsServer, howToInstall, obtainNatsServer } from './find.ts';
export { endNatsServer, runningNatsUrl, superviseNatsServer } from './supervise.ts';
