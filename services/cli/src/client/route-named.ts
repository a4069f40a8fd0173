import { commonReads, type Route, type RouteName } from '@bloom/contracts';

const common: Partial<Record<RouteName, Route>> = commonReads;

/** Building every route's schemas takes longer than a short command's work, so it waits for a need. */
export const routeNamed = async (name: RouteName): Promise<Route> =>
  common[name] ?? (await import('./all-routes.ts')).routes[name];
