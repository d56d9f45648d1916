import { DataSource } from "../framework/resource/data-source";
import { MijnHostError } from "../shared/errors";
import account from "./account";
import certificates from "./certificates";
import domains from "./domains";
import mail from "./mail";
import profiles from "./profiles";
import vps from "./vps";

export const DATA_SOURCES: DataSource[] = [...vps, ...certificates, ...domains, ...mail, ...profiles, ...account];

export function dataSourceOf(name: string): DataSource {
  const source = DATA_SOURCES.find((each) => each.name === name);
  if (!source)
    throw new MijnHostError(
      `This release of pulumi-mijnhost has no function "${name}". Check its spelling, or upgrade.`,
    );
  return source;
}
