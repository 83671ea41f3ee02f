import { LogOut, Menu } from 'lucide-react';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { type Output, signOut } from '#portal/api';
import { Button, Dialog, type PageEntry, Tabs, toast } from '#portal/ui';
import icon from './icon.svg';
import { PAGES } from './pages';
import { applyTheme, savedTheme, type Theme, THEMES } from './theme';

/** On a phone, the bottom bar holds this many pages, and "More". */
const IN_BAR = 4;

interface Props {
  waiting?: Output<'GET summary'>['waiting'];
}

/** A sidebar on a desktop. On a phone, a bar with the first pages, and the others in a sheet. */
export function Navigation({ waiting }: Props) {
  const [location] = useLocation();
  const [isSheetOpen, setSheetOpen] = useState(false);
  const close = () => setSheetOpen(false);
  const countOf = ({ count }: PageEntry) => (count ? waiting?.[count] : 0) ?? 0;
  const others = PAGES.slice(IN_BAR);

  const linkTo = (page: PageEntry) => (
    <Link
      key={page.path}
      href={page.path}
      className="nav-item"
      aria-current={`/${location.split('/')[1]}` === page.path ? 'page' : undefined}
      onClick={close}
    >
      <page.icon size={20} />
      {page.title}
      <Count of={countOf(page)} />
    </Link>
  );

  return (
    <>
      <nav className="sidebar" aria-label="Pages">
        <p className="brand">
          <img src={icon} alt="" width={28} height={28} /> zao-fleet
        </p>
        {PAGES.map(linkTo)}
        <Preferences />
      </nav>
      <nav className="bottom-bar" aria-label="Pages">
        {PAGES.slice(0, IN_BAR).map(linkTo)}
        <button className="nav-item" aria-haspopup="dialog" onClick={() => setSheetOpen(true)}>
          <Menu size={20} />
          More
          <Count of={others.reduce((sum, page) => sum + countOf(page), 0)} />
        </button>
      </nav>
      {isSheetOpen && (
        <Dialog title="More" onClose={close}>
          <nav className="sheet-pages">{others.map(linkTo)}</nav>
          <Preferences />
        </Dialog>
      )}
    </>
  );
}

const Count = ({ of }: { of: number }) => of > 0 && <span className="nav-count">{of > 99 ? '99+' : of}</span>;

function Preferences() {
  const [theme, setTheme] = useState(savedTheme);
  const choose = (chosen: Theme) => {
    applyTheme(chosen);
    setTheme(chosen);
  };
  return (
    <div className="preferences row row-spread">
      <Tabs label="Theme" options={THEMES} value={theme} onChange={choose} />
      <Button
        kind="quiet"
        icon={LogOut}
        onClick={() => void signOut().catch(({ message }: Error) => toast(message, 'bad'))}
      >
        Sign out
      </Button>
    </div>
  );
}
