import { Download, Upload } from 'lucide-react';
import { useRef, useState } from 'react';
import { call } from '#portal/api';
import { Button, toast } from '#portal/ui';
import { ImportDialog, type PickedFile } from './import-dialog';
import type { Collection } from './record-form';

/** As base64, this fits the route's limit on a body. */
const LARGEST_BYTES = 10_000_000;

/** Import and export, for one collection. */
export function Files({ table }: { table: Collection }) {
  const { bot, collection } = table;
  const picker = useRef<HTMLInputElement>(null);
  const [picked, setPicked] = useState<PickedFile>();
  const complain = ({ message }: Error) => toast(message, 'bad');

  async function pick(file: File) {
    if (file.size > LARGEST_BYTES)
      throw new Error(`That file is over 10 MB. Use: fleet import ${bot}/${collection} <file>`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    setPicked({ name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) });
  }

  async function save(format: 'csv' | 'json') {
    const { name, text } = await call('GET records/:bot/:collection/export', { bot, collection, format });
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".csv,.tsv,.txt,.json,.xlsx,.xlsm"
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) void pick(file).catch(complain);
          // Clear the input, so that the same file can be picked again after it is corrected.
          target.value = '';
        }}
      />
      <Button icon={Upload} onClick={() => picker.current?.click()}>
        Import
      </Button>
      {(['csv', 'json'] as const).map((format) => (
        <Button key={format} icon={Download} onClick={() => void save(format).catch(complain)}>
          {format.toUpperCase()}
        </Button>
      ))}
      {picked && <ImportDialog table={table} file={picked} onClose={() => setPicked(undefined)} />}
    </>
  );
}
