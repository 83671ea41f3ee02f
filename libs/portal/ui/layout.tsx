import './layout.css';
import { ChevronLeft, Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

interface Parent {
  children?: ReactNode;
}

interface PageProps extends Parent {
  title: string;
  intro?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
}

export function Page({ title, intro, actions, back, children }: PageProps) {
  return (
    <div className="page">
      <title>{`${title} · zao-fleet`}</title>
      <header className="row row-spread">
        <div>
          {back && (
            <Link href={back.href} className="page-back">
              <ChevronLeft size={16} /> {back.label}
            </Link>
          )}
          <h1>{title}</h1>
          {intro && <p className="muted">{intro}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </header>
      {children}
    </div>
  );
}

interface CardProps extends Parent {
  title?: ReactNode;
  /** Beside the title: a badge, a time. */
  aside?: ReactNode;
  actions?: ReactNode;
}

export function Card({ title, aside, actions, children }: CardProps) {
  return (
    <article className="card">
      {(title || aside) && (
        <header className="row row-spread">
          {title && <h2>{title}</h2>}
          {aside && <Row>{aside}</Row>}
        </header>
      )}
      {children}
      {actions && <footer className="row">{actions}</footer>}
    </article>
  );
}

export const Stack = ({ children }: Parent) => <div className="stack">{children}</div>;

export const Row = ({ spread, children }: Parent & { spread?: boolean }) => (
  <div className={spread ? 'row row-spread' : 'row'}>{children}</div>
);

/** As many columns as fit. */
export const Grid = ({ children }: Parent) => <div className="grid">{children}</div>;

export const Muted = ({ children }: Parent) => <span className="muted small">{children}</span>;

/** Shows a person's text with its line breaks, and right to left if its language is. */
export const Text = ({ quoted, children }: Parent & { quoted?: boolean }) => (
  <p className={quoted ? 'text text-quoted' : 'text'} dir="auto">
    {children}
  </p>
);

/** An address from outside is a link only if it is a web address. */
export function ExternalLink({ href, children = href }: Parent & { href: string }) {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** Labelled values. Those that are null or undefined are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  const known = Object.entries(of).filter(([, value]) => value !== undefined && value !== null);
  return (
    <dl className="facts">
      {known.map(([label, value]) => (
        <div key={label}>
          <dt className="muted small">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** `children` say what to do next. */
export function Empty({ icon: Icon = Inbox, title, children }: Parent & { icon?: LucideIcon; title: string }) {
  return (
    <div className="empty">
      <Icon size={28} />
      <h2>{title}</h2>
      <div className="muted">{children}</div>
    </div>
  );
}
