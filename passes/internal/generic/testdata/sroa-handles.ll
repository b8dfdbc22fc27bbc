; PASSES: sroa,instsimplify,dce
; An array of handles that a constructor loops over, and that has a run-time index.
; CHECK-NOT: alloca
; CHECK: [[AT:%.*]] = mul i32 %i, 8
; CHECK: [[SECOND:%.*]] = icmp eq i32 [[AT]], 8
; CHECK: select i1 [[SECOND]], target("spirv.Sampler") %b, target("spirv.Sampler") %a
%buffer = type { target("spirv.Sampler") }

define target("spirv.Sampler") @pick(target("spirv.Sampler") %a, target("spirv.Sampler") %b, i32 %i) {
entry:
  %array = alloca [2 x %buffer]
  %end = getelementptr %buffer, ptr %array, i32 2
  br label %construct
construct:
  %at = phi ptr [ %array, %entry ], [ %next, %construct ]
  store target("spirv.Sampler") poison, ptr %at
  %next = getelementptr %buffer, ptr %at, i32 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %use, label %construct
use:
  store target("spirv.Sampler") %a, ptr %array
  %second = getelementptr %buffer, ptr %array, i32 1
  store target("spirv.Sampler") %b, ptr %second
  %chosen = getelementptr %buffer, ptr %array, i32 %i
  %handle = load target("spirv.Sampler"), ptr %chosen
  ret target("spirv.Sampler") %handle
}
