import { Notice } from './badge';
import { Button } from './button';
import { Stack, Text } from './layout';

/** Shows what somebody else saved while a form was open, and lets the owner go on with what they typed. */
export function Conflict({ current, action, onProceed }: { current: string; action: string; onProceed: () => void }) {
  return (
    <Notice tone="warn">
      <Stack>
        <p>This was changed while you were typing. It now reads:</p>
        <Text quoted>{current}</Text>
        <Button onClick={onProceed}>{action}</Button>
      </Stack>
    </Notice>
  );
}
