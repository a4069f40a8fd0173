import { Monitor, Moon, Sun } from 'lucide-react';
import { useSyncExternalStore } from 'react';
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

export function chooseTheme(theme: Theme): void {
  localStorage.setItem(KEY, theme);
  applyTheme(theme);
  dispatchEvent(new Event(KEY));
}

function onChoice(changed: () => void) {
  addEventListener(KEY, changed);
  return () => removeEventListener(KEY, changed);
}

export function ThemeSwitch() {
  const theme = useSyncExternalStore(onChoice, savedTheme);
  return <Switch label="Theme" labels={labels} value={theme} onChange={chooseTheme} />;
}
