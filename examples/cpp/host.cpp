// Compiles a shader with gpulower.wasm in WABT's interpreter. docs/reference/module.md tells how to build and run it.
#include <fstream>
#include <iostream>
#include <map>
#include <wabt/binary-reader.h>
#include <wabt/cast.h>
#include <wabt/interp/binary-reader-interp.h>
using namespace wabt::interp;
using std::string;

Store store;
Trap::Ptr trap;
std::map<string, Ref> exports;

[[noreturn]] void fail(const string& reason) { std::cerr << reason << "\n"; std::exit(2); }
string readAll(std::ifstream file) { return string(std::istreambuf_iterator<char>(file), {}); }
char* at(u32 address) { return reinterpret_cast<char*>(Memory::Ptr(store, exports["memory"])->UnsafeData()) + address; }
u32 invoke(const string& name, const Values& arguments = {}) {
  Values results;
  if (Failed(Func::Ptr(store, exports.at(name))->Call(store, arguments, results, &trap))) fail("the module trapped: " + trap->message());
  return results[0].Get<u32>();
}
void addPart(const string& part) { part.copy(at(invoke("add_part", {Value::Make(u32(part.size()))})), part.size()); }
string replyPart(u32 index) {
  u32 address = invoke("reply_address", {Value::Make(index)}), size = invoke("reply_size", {Value::Make(index)});
  return string(at(address), size);
}
u32 include(u32 path, u32 size) {
  std::ifstream file(string(at(path), size), std::ios::binary);
  if (!file) return 0;  // Not here: the search goes on.
  addPart(readAll(std::move(file)));
  return 1;
}

int main(int argc, char** argv) {
  if (argc != 4 || !std::ifstream(argv[2])) fail("usage: host gpulower.wasm SHADER-FILE OPTIONS-AS-JSON");
  string binary = readAll(std::ifstream(argv[1], std::ios::binary));
  wabt::Errors errors;
  ModuleDesc description;
  if (Failed(ReadBinaryInterp(argv[1], binary.data(), binary.size(), {}, &errors, &description))) fail("cannot load the module");
  Module::Ptr module = Module::New(store, std::move(description));
  RefVec imports;
  for (const ImportType& wanted : module->import_types()) {
    imports.push_back(HostFunc::New(store, *wabt::cast<FuncType>(wanted.type.get()), [&](Thread&, const Values& in, Values& out, auto) {
      if (wanted.name == "include") out[0] = Value::Make(include(in[0].Get<u32>(), in[1].Get<u32>()));
      else if (wanted.name == "now" || wanted.name == "cancelled") out[0] = Value::Make(u64(0));
      else fail("the module called " + wanted.name);
      return wabt::Result::Ok;
    }).ref());
  }
  Instance::Ptr instance = Instance::Instantiate(store, module.ref(), imports, &trap);
  for (size_t i = 0; i < instance->exports().size(); i++) exports[module->export_types()[i].name] = instance->exports()[i];
  if (invoke("interface_version") != 1) fail("the module has another interface");
  for (const string& part : {string("lower"), string(argv[3]), readAll(std::ifstream(argv[2], std::ios::binary))}) addPart(part);
  u32 status = invoke("call");
  std::cerr << replyPart(1);  // Errors and warnings.
  std::cout << replyPart(2);  // The code, if there is any.
  return status;
}
