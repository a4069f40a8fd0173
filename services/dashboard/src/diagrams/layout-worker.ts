import { layOut, type Shape } from './layout.ts';

addEventListener('message', ({ data }: MessageEvent<Shape>) => postMessage(layOut(data)));
