import { fileURLToPath } from 'node:url';

// This file lies beside `assets`, as every chunk of the build does.
export const COMMAND_SCRIPTS = fileURLToPath(new URL('./assets/commands', import.meta.url));
