export const THEMES = { auto: 'Auto', light: 'Light', dark: 'Dark' };
export type Theme = keyof typeof THEMES;

export const savedTheme = () => (localStorage.getItem('theme') ?? 'auto') as Theme;

export function applyTheme(theme: Theme): void {
  localStorage.setItem('theme', theme);
  document.documentElement.dataset['theme'] = theme;
}

applyTheme(savedTheme());
