import { Ellipsis, Power, Trash2, X } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import { type ReactElement, useState } from "react";
import { Link, useParams } from "react-router";
import { type Resource, useAccount } from "../account.tsx";
import { Choice, Heading, ResourceName, Status } from "../parts.tsx";
import { NewResource } from "./new-resource.tsx";

const ANY = "Any status";

function RowMenu({ resource }: { resource: Resource }): ReactElement {
  const { resources, setResources, toast } = useAccount();
  const { name, status } = resource;
  const toggle = (): void =>
    setResources(
      resources.with(resources.indexOf(resource), {
        ...resource,
        status: status === "Stopped" ? "Running" : "Stopped",
      }),
    );
  const remove = (): void => {
    setResources(resources.filter((other) => other !== resource));
    toast(`Deleted ${name}`);
  };
  return (
    <Menu.Root>
      <Menu.Trigger className="icon" aria-label={`Actions for ${name}`}>
        <Ellipsis />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" align="end" sideOffset={4}>
          <Menu.Item data-action="resource-power" onSelect={toggle}>
            <Power /> {status === "Stopped" ? "Start" : "Stop"} {name}
          </Menu.Item>
          <Menu.Item className="danger" data-action="resource-delete" data-action-danger onSelect={remove}>
            <Trash2 /> Delete {name}
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Details({ resource: { name, owner, kind, region, status } }: { resource: Resource }): ReactElement {
  return (
    <section className="card details" data-action="resource-details">
      <div>
        <h2>{name}</h2>
        <p>
          {owner}’s {kind.toLowerCase()} in {region}
        </p>
      </div>
      <Status status={status} />
      <Link className="icon" to="/resources" aria-label="Close the details" data-action="resource-close">
        <X />
      </Link>
    </section>
  );
}

export function Resources(): ReactElement {
  const { resources, search } = useAccount();
  const [status, setStatus] = useState(ANY);
  const { name } = useParams();
  const chosen = resources.find((resource) => resource.name === name);
  const shown = resources.filter(
    (each) =>
      (status === ANY || status === each.status) &&
      Object.values(each).join(" ").toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <>
      <Heading title="Resources" note="Services, databases, caches and buckets in every region.">
        <NewResource />
      </Heading>
      {chosen && <Details resource={chosen} />}
      <section className="card listing">
        <div className="toolbar">
          <Choice
            id="resources-status"
            label="Status"
            options={[ANY, "Running", "Degraded", "Stopped"]}
            value={status}
            onChange={setStatus}
          />
          <span data-action="resources-count">
            {shown.length} of {resources.length} resources
          </span>
        </div>
        <table data-action="resources-table" aria-label="Resources">
          <thead>
            <tr>
              <th>Name</th>
              <th>Owner</th>
              <th>Kind</th>
              <th>Region</th>
              <th>Status</th>
              <th>Monthly</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {shown.map((resource, index) => (
              <tr key={resource.name}>
                <td>
                  <ResourceName resource={resource} index={index} />
                </td>
                <td>{resource.owner}</td>
                <td>{resource.kind}</td>
                <td>{resource.region}</td>
                <td>
                  <Status status={resource.status} />
                </td>
                <td>${resource.cost}</td>
                <td>
                  <RowMenu resource={resource} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        {!shown.length && <p className="none">No resource matches.</p>}
      </section>
    </>
  );
}
