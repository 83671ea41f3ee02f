import './toast.css';

const SHOWN_MS = { good: 3500, bad: 8000 };

const shelf = Object.assign(document.createElement('div'), { className: 'toasts', role: 'status', popover: 'manual' });
document.body.append(shelf);

export function toast(message: string, tone: keyof typeof SHOWN_MS = 'good'): void {
  const note = Object.assign(document.createElement('p'), { className: `tone-${tone}`, textContent: message });
  shelf.append(note);
  // Hiding the popover and showing it again puts it above any open dialog.
  shelf.hidePopover();
  shelf.showPopover();
  setTimeout(() => note.remove(), SHOWN_MS[tone]);
}
