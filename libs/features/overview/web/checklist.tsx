import './checklist.css';
import { Circle, CircleCheck } from 'lucide-react';
import { Link } from 'wouter';
import { useApi } from '#portal/api';
import { Badge, Card } from '#portal/ui';

/** A step's text puts backticks around what the owner should type. */
const withCode = (text: string) => text.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

/** Lists what is not set up yet, and disappears once everything is. */
export function Checklist() {
  const steps = useApi('GET checklist', {}).data?.steps ?? [];
  const done = steps.filter((step) => step.done).length;
  if (done === steps.length) return null;
  return (
    <Card
      title="Finish setting up"
      aside={
        <Badge tone="warn">
          {done} of {steps.length} done
        </Badge>
      }
    >
      <ol className="checklist">
        {steps.map((step) => (
          <li key={step.title} data-done={step.done}>
            {step.done ? <CircleCheck size={20} aria-label="Done" /> : <Circle size={20} aria-label="To do" />}
            <div>
              <strong>{step.title}</strong>
              {!step.done && <p className="muted small">{withCode(step.how)}</p>}
            </div>
          </li>
        ))}
      </ol>
      <p className="small">
        Meanwhile, every bot works in the <Link href="/playground">playground</Link>.
      </p>
    </Card>
  );
}
