interface Props {
  label: string;
  text: string;
  onChange: (text: string) => void;
}

export const Filter = ({ label, text, onChange }: Props) => (
  <input
    type="search"
    aria-label={label}
    placeholder="Filter"
    value={text}
    onChange={({ target }) => onChange(target.value)}
  />
);
