import { Monitor, Moon, Sun } from 'lucide-react';
import { useState } from 'react';
import { Switch } from '../controls/form.tsx';

const KEY = 'bloom.theme';
const labels = {
  system: <Monitor size={15} role="img" aria-label="System" />,
  light: <Sun size={15} role="img" aria-label="Light" />,
  dark: <Moon size={15} role="img" aria-label="Dark" />,
};
type Theme = keyof typeof labels;

export function savedTheme(): Theme {
  const saved = localStorage.getItem(KEY);
  return saved === 'light' || saved === 'dark' ? saved : 'system';
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeSwitch() {
  const [theme, setTheme] = useState(savedTheme);
  function choose(chosen: Theme) {
    localStorage.setItem(KEY, chosen);
    applyTheme(chosen);
    setTheme(chosen);
  }
  return <Switch label="Theme" labels={labels} value={theme} onChange={choose} />;
}
