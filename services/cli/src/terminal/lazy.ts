type Action = (...args: never[]) => unknown;

/**
 * An action whose module loads only when its command runs, so that start-up stays short:
 * `.action(lazy(() => import('./list.ts'), 'list'))`. It gets the arguments, then the options.
 */
export function lazy<Name extends string>(load: () => Promise<Record<Name, Action>>, name: Name) {
  return async (...args: unknown[]): Promise<void> => {
    await (await load())[name](...(args as never[]));
  };
}
