export const WAY_OUT = 'Shift-Esc, then Tab, leaves';

/**
 * For a pane that takes every key: says whether one is part of leaving, and so not the pane's.
 * Escape alone would not do, since a shell takes it as the start of the next key.
 */
export function wayOut() {
  let armed = false;
  return (event: Pick<KeyboardEvent, 'key' | 'shiftKey' | 'preventDefault'>): boolean => {
    const leaving = armed && event.key === 'Tab';
    if (event.key === 'Shift') return false;
    armed = event.key === 'Escape' && event.shiftKey;
    if (armed) event.preventDefault();
    return armed || leaving;
  };
}
