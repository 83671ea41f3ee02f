import './badge.css';
import type { ReactNode } from 'react';

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'info';

interface Toned {
  tone?: Tone;
  children: ReactNode;
}

export function Badge({ tone = 'plain', children }: Toned) {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}

export function Notice({ tone = 'info', children }: Toned) {
  return (
    <div className={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'note'}>
      {children}
    </div>
  );
}

const WARN_AT = 0.8;

/** How much of a limit is used. `children` say it in words. */
export function Meter({
  label,
  value,
  max,
  children,
}: {
  label: string;
  value: number;
  max: number;
  children: ReactNode;
}) {
  const tone = value >= max ? 'bad' : value >= max * WARN_AT ? 'warn' : 'good';
  return (
    <div className={`meter tone-${tone}`}>
      <span className="muted">{label}</span>
      <span>{children}</span>
      <progress aria-label={label} value={value} max={max || 1} />
    </div>
  );
}
