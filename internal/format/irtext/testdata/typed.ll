%node = type { %node*, i8 addrspace(1)** }

@count = addrspace(1) global i32 0
@text = constant [2 x i8] c"a\00"

define i32 @f(%node* nocapture readonly %n, void (i32)* %callback) {
  %field = getelementptr inbounds %node, %node* %n, i32 0, i32 1
  %bytes = load i8 addrspace(1)**, i8 addrspace(1)*** %field
  call void %callback(i32 1)
  call void bitcast (void (i8*)* @later to void (float*)*)(float* null)
  call void @later(i8* getelementptr inbounds ([2 x i8], [2 x i8]* @text, i32 0, i32 0))
  %v = load i32, i32 addrspace(1)* @count
  ret i32 %v
}

declare void @later(i8*)

!kernels = !{!0}

!0 = !{i32 (%node*, void (i32)*)* @f}
