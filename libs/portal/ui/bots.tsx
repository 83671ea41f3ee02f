import './bots.css';
import { useApi } from '../api/hooks';
import { Select } from './fields';
import { useParam } from './param';

/** Stepping by the golden angle gives neighbouring bots clearly different colours, however many there are. */
const HUE_STEP = 137.5;

export function useBotNames(): string[] {
  return useApi('GET bots', {}, { everyMs: false }).data?.items.map(({ name }) => name) ?? [];
}

/** The bot that a page is about: the one in the address, or else the first. */
export function useBotParam(): [string, (bot: string) => void] {
  const [bot, setBot] = useParam('bot', '');
  const [first = ''] = useBotNames();
  return [bot || first, setBot];
}

export const colourAt = (index: number) => `oklch(0.74 0.13 ${(index * HUE_STEP + 75) % 360})`;

/** A bot's name, beside its initials on its own colour. */
export function Avatar({ name }: { name: string }) {
  const initials = name.split(/[-_]/, 2).map((word) => word.charAt(0));
  return (
    <span className="avatar">
      <span
        aria-hidden
        data-initials={initials.join('')}
        style={{ background: colourAt(useBotNames().indexOf(name)) }}
      />
      {name}
    </span>
  );
}

/** With `any`, a filter whose empty value stands for every bot. */
export function BotSelect({ any, ...field }: { any?: boolean; value: string; onChange: (bot: string) => void }) {
  const names = Object.fromEntries(useBotNames().map((name) => [name, name]));
  return <Select bare label="Bot" options={any ? { '': 'Every bot', ...names } : names} {...field} />;
}
