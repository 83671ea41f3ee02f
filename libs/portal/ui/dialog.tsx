import './dialog.css';
import { focusManager } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Notice } from './badge';
import { Button } from './button';
import { Conflict } from './conflict';
import { Form, TextArea } from './fields';
import { useHeldItem } from './held-item';
import { Row, Text } from './layout';

/** Open for as long as it is rendered: a sheet on a phone, a box on a desktop. Escape closes it. */
export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('input, textarea, select')?.focus();
    // Closing it before it leaves the page returns the focus to where it was.
    return () => element?.close();
  }, []);

  return (
    <dialog ref={dialog} className="dialog" aria-labelledby={titleId} onCancel={onClose}>
      <div className="stack">
        <header>
          <h2 id={titleId}>{title}</h2>
          <Button kind="quiet" icon={X} aria-label="Close" onClick={onClose} />
        </header>
        {children}
      </div>
    </dialog>
  );
}

interface TextDialogProps {
  title: string;
  label: string;
  /** The text's name in the API, so that a refusal can name it by its label. */
  name?: string;
  initial?: string;
  /** What is being edited or decided, as it is now. If that changes, the dialog shows it and offers a way on. */
  subject?: string;
  action: string;
  busy: boolean;
  /** `seen` is the subject as the owner last accepted it. */
  onSubmit: (text: string, seen: string) => void;
  onClose: () => void;
}

/** Asks for one text. The caller closes it on success, so a refusal loses nothing that was typed. */
export function TextDialog(props: TextDialogProps) {
  const { title, label, name = 'text', initial = '', subject = initial, action, busy, onSubmit, onClose } = props;
  const [text, setText] = useState(initial);
  const [seen, setSeen] = useState(subject);
  // An approval that has been decided has no text left to edit.
  const isGone = useHeldItem() || (seen !== '' && subject === '');
  // Pause polling while this is open, so that nothing moves while the owner types.
  useEffect(() => {
    focusManager.setFocused(false);
    return () => focusManager.setFocused(undefined);
  }, []);
  const proceed = () => {
    setSeen(subject);
    onSubmit(text, subject);
  };

  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => onSubmit(text, seen)}>
        <TextArea label={label} name={name} rows={initial ? 8 : 3} value={text} onChange={setText} />
        {!busy && isGone && (
          <Notice tone="warn">
            This seems to have been dealt with elsewhere while you were typing. Copy your text if you still need it.
          </Notice>
        )}
        {!busy && !isGone && subject !== seen && (
          <Conflict current={subject} action={initial ? 'Replace it with mine' : 'Go ahead'} onProceed={proceed} />
        )}
        <Button type="submit" kind="primary" busy={busy}>
          {action}
        </Button>
      </Form>
    </Dialog>
  );
}

interface Question {
  title: string;
  text?: string;
  /** The verb on the button. */
  action: string;
  danger?: boolean;
}

/** Runs `proceed` once the owner has agreed. */
export function confirm({ title, text, action, danger }: Question, proceed: () => void): void {
  const host = document.body.appendChild(document.createElement('div'));
  const root = createRoot(host);
  const close = () => {
    root.unmount();
    host.remove();
  };
  const agree = () => {
    close();
    proceed();
  };
  root.render(
    <Dialog title={title} onClose={close}>
      {text && <Text>{text}</Text>}
      <Row>
        <Button kind={danger ? 'danger' : 'primary'} onClick={agree}>
          {action}
        </Button>
        <Button kind="quiet" onClick={close}>
          Cancel
        </Button>
      </Row>
    </Dialog>,
  );
}
