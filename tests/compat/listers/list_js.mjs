// Prints a line for each member of what the npm package declares. Usage: node list_js.mjs bindings/js/dist/index.d.ts
import ts from 'typescript';

const entry = process.argv[2];
const program = ts.createProgram([entry], { noLib: true, types: [], module: ts.ModuleKind.NodeNext });
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });
const textOf = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s+/g, ' ');

/** What may be added to gets a line for each member, so that an addition changes no line. */
function partsOf(node) {
  if (ts.isTypeAliasDeclaration(node) && ts.isUnionTypeNode(node.type)) return node.type.types;
  if (!node.members) return [node];
  const isPrivate = (member) => ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private;
  return [...(node.heritageClauses ?? []), ...node.members.filter((member) => !isPrivate(member))];
}

for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  for (const part of symbol.declarations.flatMap(partsOf)) console.log(`${exported.name}: ${textOf(part).trim()}`);
}
