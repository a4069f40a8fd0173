/** For a pane that takes every key: Escape and then Tab still moves the focus on. */
export function wayOut(): (key: string) => boolean {
  let escaped = false;
  return (key) => {
    const leaving = escaped && key === 'Tab';
    if (key !== 'Shift') escaped = key === 'Escape';
    return leaving;
  };
}
