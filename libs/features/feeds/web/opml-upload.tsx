import { Upload } from 'lucide-react';
import { useRef } from 'react';
import { useAction } from '#portal/api';
import { Button, toast } from '#portal/ui';

/** As base64, this fits the API's limit on a body. */
const LARGEST_BYTES = 750_000;

export function OpmlUpload() {
  const picker = useRef<HTMLInputElement>(null);
  const upload = useAction('POST feeds/import', { done: ({ summary }) => summary });

  function send(file: File) {
    const { name, size } = file;
    if (size > LARGEST_BYTES) return toast(`${name} is over 750 kB. Use: fleet import feeds <file>`, 'bad');
    const reader = new FileReader();
    reader.addEventListener('load', () => upload.run({ name, base64: (reader.result as string).split(',')[1] ?? '' }));
    reader.addEventListener('error', () => toast(`${name} could not be read.`, 'bad'));
    reader.readAsDataURL(file);
  }

  return (
    <>
      {/* It has no `accept`, because phones do not know .opml and would grey those files out. */}
      <input
        ref={picker}
        hidden
        type="file"
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) send(file);
          // Clear the input, so that the same file can be picked again after it is corrected.
          target.value = '';
        }}
      />
      <Button icon={Upload} busy={upload.busy} onClick={() => picker.current?.click()}>
        Upload OPML
      </Button>
    </>
  );
}
