/** Lines added and removed. */
export const Counts = ({ added, removed }: { added: number; removed: number }) => (
  <small className="counts">
    {added > 0 && <b className="good">+{added.toLocaleString('en')}</b>}{' '}
    {removed > 0 && <b className="bad">−{removed.toLocaleString('en')}</b>}
  </small>
);
