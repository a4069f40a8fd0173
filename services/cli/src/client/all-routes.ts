// A module of its own, so that `routeNamed` can load it late.
export { routes } from '@bloom/contracts';
