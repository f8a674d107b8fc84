// The installer, for one page: it can apply only the plan that it was last shown.
import { apply } from "../install/apply.js";
import { HOSTS, isPresent } from "../install/hosts.js";
import { changes } from "../install/judge.js";
import { shown } from "../install/locations.js";
import { type Plan, plan } from "../install/plan.js";
import { preview } from "../install/preview.js";
import { TermcueError } from "../protocol/errors.js";
import type { AskParams, HostStatus, Proposal } from "./messages.js";

export class Integrations {
  private proposed: Plan | undefined;
  private count = 0;

  hosts(project?: string): HostStatus[] {
    return HOSTS.map((host) => {
      const stepsTo = (remove: boolean): Plan["steps"] => plan({ hosts: [host.id], project, remove }).steps;
      const statusOf = (): HostStatus["status"] => {
        if (stepsTo(true).length === 0) return isPresent(host) ? "available" : "absent";
        const steps = stepsTo(false);
        if (steps.some(({ action }) => action === "conflict")) return "conflict";
        return steps.some(changes) ? "outdated" : "installed";
      };
      return { id: host.id, name: host.name, status: statusOf() };
    });
  }

  propose({ host, project, remove }: AskParams<"preview">): Proposal {
    this.proposed = plan({ hosts: [host], project, remove });
    this.count++;
    return this.describe(this.proposed);
  }

  async apply(id: number): Promise<Proposal> {
    const { proposed } = this;
    if (!proposed || id !== this.count)
      throw new TermcueError("confirmationRequired", "Nothing was changed, since that preview is over. Open it again.");
    this.proposed = undefined;
    return this.describe(await apply(proposed));
  }

  private describe(planned: Plan): Proposal {
    const { steps, notes } = preview(planned);
    return {
      plan: this.count,
      changes: steps.some(changes),
      steps: steps.map((step) => ({ ...step, path: shown(step.path), target: step.target && shown(step.target) })),
      notes,
    };
  }
}
