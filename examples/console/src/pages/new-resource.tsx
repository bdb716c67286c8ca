import { Plus } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactElement, useState } from "react";
import { KINDS, REGIONS, type Resource, useAccount } from "../account.tsx";
import { Choice } from "../parts.tsx";

function Form({ onDone }: { onDone(): void }): ReactElement {
  const { resources, setResources, setSearch, toast } = useAccount();
  const [name, setName] = useState("");
  const [kind, setKind] = useState<Resource["kind"]>("Service");
  const [region, setRegion] = useState<string>(REGIONS[0]);
  const taken = resources.some((resource) => resource.name === name);
  const create = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (taken) return;
    setResources([...resources, { name, kind, region, owner: "Acme", status: "Running", cost: KINDS[kind] }]);
    setSearch("");
    toast(`Created ${name}`);
    onDone();
  };
  return (
    <form onSubmit={create}>
      <label>
        Name
        <input
          required
          pattern="[a-z][a-z0-9\-]*"
          title="Lower-case letters, digits and hyphens"
          placeholder="orders-db"
          aria-invalid={taken}
          data-action="new-name"
          value={name}
          onChange={(event): void => setName(event.target.value)}
        />
      </label>
      {taken && (
        <p role="alert" className="danger">
          That name is taken.
        </p>
      )}
      <div className="pair">
        <label htmlFor="new-kind">
          Kind
          <Choice
            id="new-kind"
            label="Kind"
            options={Object.keys(KINDS)}
            value={kind}
            onChange={(value): void => setKind(value as Resource["kind"])}
          />
        </label>
        <label htmlFor="new-region">
          Region
          <Choice id="new-region" label="Region" options={REGIONS} value={region} onChange={setRegion} />
        </label>
      </div>
      <div className="buttons">
        <Dialog.Close className="button" data-action="new-cancel">
          Cancel
        </Dialog.Close>
        <button type="submit" className="button primary" data-action="new-create">
          Create
        </button>
      </div>
    </form>
  );
}

export function NewResource(): ReactElement {
  const [open, setOpen] = useState(false);
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger className="button primary" data-action="resources-new">
        <Plus /> New resource
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content className="dialog" aria-describedby={undefined}>
          <Dialog.Title>New resource</Dialog.Title>
          <Form onDone={(): void => setOpen(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
