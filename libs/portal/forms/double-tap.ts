import './double-tap.css';

const DOUBLE_TAP_MS = 500;

/**
 * Covers the spot that was tapped for a moment. The first tap can close a dialog or remove a card, and the second would
 * then land on whatever has taken its place.
 */
export function guardAgainstDoubleTaps(): void {
  const page = document.documentElement;
  let timer: number | undefined;
  const cover = ({ target, detail, clientX, clientY }: MouseEvent) => {
    // A press of a key has no `detail`.
    if (detail === 0 || !(target as Element).closest('button, a, [type=checkbox], label:has([type=checkbox])')) return;
    page.style.setProperty('--tap-x', `${clientX}px`);
    page.style.setProperty('--tap-y', `${clientY}px`);
    page.classList.add('just-tapped');
    clearTimeout(timer);
    timer = window.setTimeout(() => page.classList.remove('just-tapped'), DOUBLE_TAP_MS);
  };
  addEventListener('click', cover, { capture: true });
}
