/** Finds functions and types with tree-sitter. A grammar is loaded only when a file needs it. */
import { createRequire } from "node:module";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { packagePath } from "../package.js";
import { type Block, indentedBlocks } from "./blocks.js";
import { grammarOf } from "./languages.js";

const FUNCTIONS = `function_definition function_declaration generator_function_declaration
  method_definition method_declaration constructor_declaration function_item method singleton_method
  arrow_function function_expression`.split(/\s+/);
const TYPES = `class_definition class_declaration abstract_class_declaration interface_declaration
  enum_declaration record_declaration struct_item enum_item trait_item type_spec class module`.split(
  /\s+/,
);
/** An unnamed function takes its name from one of these around it. */
const NAMING_PARENT = /^(variable_declarator|pair|assignment_expression|\w*field_definition)$/;
const ABOVE_DEFINITION = /^\s*(\/?\*|\/\/|#(?!\s*(if|el|end|inc|def))|@|\[\w)/;

const parsers = new Map<string, Promise<TreeSitter.Parser>>();
let runtime: Promise<typeof TreeSitter> | undefined;

async function loadRuntime(): Promise<typeof TreeSitter> {
  const loaded: typeof TreeSitter = createRequire(import.meta.url)(
    packagePath("dist/grammars/tree-sitter.cjs"),
  );
  await loaded.Parser.init();
  return loaded;
}

async function loadParser(grammar: string): Promise<TreeSitter.Parser> {
  runtime ??= loadRuntime();
  const { Parser, Language } = await runtime;
  const language = await Language.load(packagePath(`dist/grammars/tree-sitter-${grammar}.wasm`));
  return new Parser().setLanguage(language);
}

function nameOf(node: TreeSitter.Node): TreeSitter.Node | null {
  const { parent } = node;
  const named =
    !node.childForFieldName("name") && parent && NAMING_PARENT.test(parent.type) ? parent : node;
  return ["name", "key", "left", "property"].reduce<TreeSitter.Node | null>(
    (found, field) => found ?? named.childForFieldName(field),
    null,
  );
}

/** The blocks in a range of lines, outer ones first. Without a grammar, indentation decides. */
export async function parseBlocks(
  path: string,
  lines: string[],
  start: number,
  end: number,
): Promise<Block[]> {
  const grammar = grammarOf(path);
  if (!grammar) return indentedBlocks(path, lines, start, end);
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const opening = grammar === "php" && start > 0 ? "<?php " : "";
  const tree = (await parser).parse(opening + lines.slice(start, end).join("\n"));
  const blocks = (tree?.rootNode.descendantsOfType([...FUNCTIONS, ...TYPES]) ?? []).flatMap(
    (node): Block[] => {
      const named =
        node?.isNamed &&
        node.endPosition.row > node.startPosition.row - Number(FUNCTIONS.includes(node.type)) &&
        nameOf(node);
      const name = named && /([\w$\u0080-\uffff]+)\W*$/.exec(named.text.split("(")[0] ?? "")?.[1];
      if (!node || !named || !name) return [];
      let first = start + node.startPosition.row;
      while (first > start && ABOVE_DEFINITION.test(lines[first - 1] ?? "")) first--;
      const signature = start + named.startPosition.row;
      return [
        {
          name,
          signature,
          start: Math.min(first, signature),
          end: start + node.endPosition.row,
          isFunction: FUNCTIONS.includes(node.type),
        },
      ];
    },
  );
  // Syntax that the grammar does not know can hide a function's end.
  const isReliable = blocks.length > 0 && !tree?.rootNode.hasError;
  tree?.delete();
  return isReliable ? blocks : indentedBlocks(path, lines, start, end);
}
