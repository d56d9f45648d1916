import * as z from "zod";
import { SandboxAccount } from "../account";
import { SandboxTemplate } from "../objects";
import { bodyOf, byId, Call, inListOrder, refuse, Routes } from "../routing";

const Row = z.object({
  name: z.string().default(""),
  type: z.string(),
  value: z.string(),
  ttl: z.int().default(900),
  priority: z.int().optional(),
});
const Template = z.object({ alias: z.string().min(1), default: z.boolean(), records: z.array(Row) });

export const templateOf = (account: SandboxAccount, id: string | number): SandboxTemplate =>
  byId(account.templates, id) ?? refuse("Template not found");

function write(call: Call, template: SandboxTemplate): SandboxTemplate {
  const {
    alias = template.alias,
    default: isDefault = template.isDefault,
    records = template.records,
  } = bodyOf(call, Template.partial().shape);
  if (isDefault) for (const other of call.account.templates) other.isDefault = false;
  return Object.assign(template, { alias, isDefault, records });
}

const summary = ({ id, alias, isDefault }: SandboxTemplate) => ({ id, alias, default: Number(isDefault) });

export const templateRoutes: Routes = {
  "GET /domains/dns-templates": ({ account }) => ({ templates: account.templates.map(summary) }),

  "GET /domains/dns-templates/:id"({ account, param, behaviour }) {
    const template = templateOf(account, param);
    return { ...summary(template), records: inListOrder(behaviour, template.records) };
  },

  "POST /domains/dns-templates"(call) {
    const { alias } = bodyOf(call, Template.shape);
    call.account.templates.push(write(call, { id: call.account.nextId(), alias, isDefault: false, records: [] }));
  },

  "PUT /domains/dns-templates/:id": (call) => void write(call, templateOf(call.account, call.param)),

  "DELETE /domains/dns-templates/:id"({ account, param }) {
    const template = templateOf(account, param);
    account.templates = account.templates.filter((other) => other !== template);
  },
};
