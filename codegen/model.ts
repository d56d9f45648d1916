// Reads the zod declarations into a plain model, which every generated file is written from.
import * as z from "zod";
import { DataSource } from "../provider/framework/resource/data-source";
import { Traits, traitsOf } from "../provider/framework/resource/field";
import { Resource } from "../provider/framework/resource/lifecycle";

export type Type =
  | { kind: "string" | "number" | "integer" | "boolean" | "unknown" }
  | { kind: "enum"; name: string; values: string[] }
  | { kind: "array"; item: Type }
  | ObjectType;

export interface ObjectType {
  kind: "object";
  name: string;
  description: string;
  properties: Property[];
}

export interface Property extends Traits {
  name: string;
  type: Type;
  description: string;
  /** It can be absent even after defaults are applied. */
  optional: boolean;
  default?: unknown;
}

export interface ResourceModel extends Pick<
  Resource,
  "kind" | "description" | "onDelete" | "idForm" | "example" | "readAhead"
> {
  inputs: Property[];
  outputs: Property[];
  /** The inputs and the outputs: all that the resource gives. */
  state: Property[];
}

export interface FunctionModel extends Pick<DataSource, "name" | "description" | "secret" | "example"> {
  args: Property[];
  result: Property[];
  /** The named type that the result is, if it is one. */
  resultType?: ObjectType;
}

export const capitalize = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
export const isRequired = (property: Property): boolean => !property.optional && property.default === undefined;

function typeOf(schema: z.core.$ZodType, name: string): Type {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return typeOf(schema.unwrap(), name);
  if (schema instanceof z.ZodPipe) return typeOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in, name);
  if (schema instanceof z.ZodArray) return { kind: "array", item: typeOf(schema.element, name) };
  if (schema instanceof z.ZodEnum) return { kind: "enum", name, values: schema.options.map(String) };
  if (schema instanceof z.ZodObject) return objectOf(schema);
  if (schema instanceof z.ZodNumber) return { kind: schema.isInt ? "integer" : "number" };
  const { type } = schema._zod.def;
  if (type === "string" || type === "boolean" || type === "unknown") return { kind: type };
  throw new Error(`${name} has the zod type "${type}", which the generator cannot describe.`);
}

function propertiesOf(schema: z.ZodObject, owner: string): Property[] {
  const fields: Record<string, z.ZodType> = schema.shape;
  return Object.entries(fields).map(([name, field]) => ({
    ...traitsOf(field),
    name,
    type: typeOf(field, owner + capitalize(name)),
    description: field.description ?? "",
    optional: field instanceof z.ZodOptional,
    default: field instanceof z.ZodDefault ? field.def.defaultValue : undefined,
  }));
}

export function objectOf(schema: z.ZodObject): ObjectType {
  const { title, description = "" } = schema.meta() ?? {};
  if (!title) throw new Error(`The object with the keys ${Object.keys(schema.shape).join(", ")} needs a title.`);
  return { kind: "object", name: title, description, properties: propertiesOf(schema, title) };
}

export function resourceModel(resource: Resource): ResourceModel {
  const inputs = propertiesOf(resource.inputs, resource.kind);
  const outputs = propertiesOf(resource.outputs, resource.kind);
  return {
    ...resource,
    inputs,
    outputs,
    state: [...inputs.filter(({ name }) => !(name in resource.outputs.shape)), ...outputs],
  };
}

export function functionModel(source: DataSource): FunctionModel {
  const owner = capitalize(source.name);
  const resultType = source.result.meta()?.title ? objectOf(source.result) : undefined;
  return {
    ...source,
    args: propertiesOf(source.args, owner),
    result: resultType?.properties ?? propertiesOf(source.result, owner),
    resultType,
  };
}

export type NamedType = Extract<Type, { name: string }>;

/** The objects and enums that these properties use, at any depth, each once. */
export function namedTypes(properties: Property[]): NamedType[] {
  const within = (type: Type): NamedType[] => {
    if (type.kind === "array") return within(type.item);
    return type.kind === "object" ? [type, ...namedTypes(type.properties)] : type.kind === "enum" ? [type] : [];
  };
  return [...new Map(properties.flatMap(({ type }) => within(type)).map((type) => [type.name, type])).values()];
}

export const objectTypes = (properties: Property[]): ObjectType[] =>
  namedTypes(properties).filter((type) => type.kind === "object");
