import { Archive, Check, ChevronDown, Database, Server, Zap } from "lucide-react";
import { Select } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Link } from "react-router";
import { type Resource, useAccount } from "./account.tsx";

const ICONS = { Service: Server, Database, Cache: Zap, Bucket: Archive };

export function Heading({
  title,
  note,
  children,
}: {
  title: string;
  note: string;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="heading">
      <div>
        <h1>{title}</h1>
        <p>{note}</p>
      </div>
      {children}
    </div>
  );
}

export function Status({ status }: Pick<Resource, "status">): ReactElement {
  return <span className={`status ${status.toLowerCase()}`}>{status}</span>;
}

/** `row-1` reads as the first resource's name, which is also the id of its link: `$id = read row-1; click $id`. */
export function ResourceName({ resource: { name, kind }, index }: { resource: Resource; index: number }): ReactElement {
  const Icon = ICONS[kind];
  return (
    <span className="name" data-action={`row-${index + 1}`}>
      <Icon />
      <Link to={`/resources/${name}`} data-action={name}>
        {name}
      </Link>
    </span>
  );
}

export function Pinned(): ReactElement {
  const pinned = useAccount().resources.slice(0, 5);
  return (
    <section className="card pinned">
      <h2>Pinned resources</h2>
      <ul>
        {pinned.map((resource, index) => (
          <li key={resource.name}>
            <ResourceName resource={resource} index={index} />
            <Status status={resource.status} />
          </li>
        ))}
      </ul>
    </section>
  );
}

interface ChoiceProps {
  id: string;
  label: string;
  options: readonly string[];
  value: string;
  onChange(value: string): void;
}

export function Choice({ id, label, options, value, onChange }: ChoiceProps): ReactElement {
  return (
    <Select.Root value={value} onValueChange={onChange}>
      <Select.Trigger id={id} className="button choice" aria-label={label} data-action={id}>
        <Select.Value />
        <ChevronDown />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content className="menu" position="popper" sideOffset={6}>
          <Select.Viewport>
            {options.map((option) => (
              <Select.Item key={option} value={option}>
                <Select.ItemText>{option}</Select.ItemText>
                <Select.ItemIndicator className="chosen">
                  <Check />
                </Select.ItemIndicator>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}
