export { findNatsServer } from './find.ts';
export { howToInstall, obtainNatsServer } from './obtain.ts';
export { endNatsServer, runningNatsUrl, superviseNatsServer } from './supervise.ts';
