import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { RouterProvider } from 'react-router/dom';
import { cache } from './api/cache.ts';
import { router } from './router.tsx';
import { applyTheme, savedTheme } from './shell/theme.tsx';
import './styles/index.css';

applyTheme(savedTheme());

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
