// Copies of whole structs.
typedef struct { float3 position; char tag; int ids[5]; } Record;
kernel void k(global Record *out, global const Record *in) {
  size_t i = get_global_id(0);
  Record r = in[i];
  r.ids[r.tag] = 1;
  out[i] = r;
}
