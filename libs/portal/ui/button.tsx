import './button.css';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface Props extends ComponentProps<'button'> {
  kind?: 'primary' | 'plain' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** Ignores presses, but keeps the keyboard's focus, which a disabled button would drop. */
  busy?: boolean;
}

export function Button({ kind = 'plain', icon: Icon, busy, onClick, children, ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button button-${kind}`}
      aria-disabled={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {Icon && <Icon size={17} />}
      {children}
    </button>
  );
}
