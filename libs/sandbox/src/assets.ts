import { fileURLToPath } from 'node:url';

// This file lies beside `assets`, as every chunk of the build does.
export const networkAsset = (name: string) =>
  fileURLToPath(new URL(`./assets/network/${name}`, import.meta.url));
