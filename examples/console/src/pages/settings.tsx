import { AssistantSettings } from "clx-agent/react";
import type { ReactElement } from "react";
import { useAccount } from "../account.tsx";
import { Heading } from "../parts.tsx";

export function Settings(): ReactElement {
  const { setResources, toast } = useAccount();
  const remove = (): void => {
    setResources([]);
    toast("Deleted the account. Reload to get it back");
  };
  return (
    <>
      <Heading title="Settings" note="These stay in this browser." />
      <div className="sections">
        <div>
          <h2>Assistant</h2>
          <p>With no base URL, a script answers in place of a model.</p>
        </div>
        <div className="card">
          <AssistantSettings />
        </div>
        <div>
          <h2>Danger zone</h2>
          <p>No script or model can press this until you confirm it.</p>
        </div>
        <div className="card details">
          <div>
            <h3>Delete this account</h3>
            <p>All of its resources go with it.</p>
          </div>
          <button
            type="button"
            className="button danger"
            data-action="delete-account"
            data-action-danger
            onClick={remove}
          >
            Delete account
          </button>
        </div>
      </div>
    </>
  );
}
