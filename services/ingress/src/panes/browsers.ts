import type { BrowserAction } from '@bloom/contracts';
import { askPane, type PaneName } from './sites.ts';

// Each of these opens the pane's page first, if it is not open.

/** Its address and title. */
export const readBrowser = (pane: PaneName) => askPane(pane, 'browser', 'DriveBrowser', {});

export const driveBrowser = (pane: PaneName, act: BrowserAction) =>
  askPane(pane, 'browser', 'DriveBrowser', { act });

/** `picture` is null only where it is still the one that was `seen`. */
export const viewBrowser = (
  pane: PaneName,
  { seen, waitSeconds = 0 }: { seen?: string; waitSeconds?: number } = {},
) => askPane(pane, 'browser', 'ViewBrowser', { seen, waitSeconds });

/** Bounded and redacted. It is the page's own word, so whoever passes it on marks it as that. */
export const readPageText = (pane: PaneName) => askPane(pane, 'browser', 'ReadPageText', {});
