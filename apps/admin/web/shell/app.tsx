import './shell.css';
import { MapPinOff } from 'lucide-react';
import { Suspense, useEffect, useRef } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { signIn, useApi, useSession } from '#portal/api';
import { guardAgainstDoubleTaps } from '#portal/forms';
import { Empty, Notice, Page } from '#portal/ui';
import { ErrorBoundary } from './error-boundary';
import { Navigation } from './navigation';
import { PAGES } from './pages';
import { SignedOut, SignInAgain } from './sign-in';

guardAgainstDoubleTaps();
void signIn();
// Opening a sign-in link in a tab that already shows the portal changes only the fragment, and does not reload.
addEventListener('hashchange', () => void signIn());

addEventListener('keydown', (event) => {
  const search = document.querySelector<HTMLElement>('[type=search]');
  if (event.key !== '/' || !search || (event.target as Element).matches('input, textarea, select')) return;
  event.preventDefault();
  search.focus();
});

export function App() {
  const session = useSession();
  if (session.state === 'opening') return <p className="loading">Loading…</p>;
  if (session.state === 'closed') return <SignedOut reason={session.reason} />;
  return (
    <>
      <Portal />
      {session.state === 'expired' && <SignInAgain />}
    </>
  );
}

function Portal() {
  const summary = useApi('GET summary', {}).data;
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
  }, [location]);

  return (
    <div className="shell">
      <button className="unseen button" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <Navigation waiting={summary?.waiting} />
      <main ref={main} tabIndex={-1}>
        {summary?.notice && <Notice tone="warn">{summary.notice}</Notice>}
        <ErrorBoundary key={location}>
          <Suspense>
            <Switch>
              {PAGES.map(({ path, View }) => (
                <Route key={path} path={path === '/' ? path : `${path}/*?`}>
                  <View />
                </Route>
              ))}
              <Page title="Not found">
                <Empty icon={MapPinOff} title="There is no such page">
                  <Link href="/">Go to your bots</Link>
                </Empty>
              </Page>
            </Switch>
          </Suspense>
        </ErrorBoundary>
      </main>
    </div>
  );
}
