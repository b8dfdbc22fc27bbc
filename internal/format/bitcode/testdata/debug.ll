; Every kind of specialized node that the reader knows, and every debug record.
@g = global i32 0, !dbg !20

define void @f(i32 %a, i32 %b) !dbg !30 {
  %slot = alloca i32, align 4, !DIAssignID !50
    #dbg_assign(i32 poison, !40, !DIExpression(), !50, ptr %slot, !DIExpression(), !60)
    #dbg_declare(ptr %slot, !41, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !60)
    #dbg_value(i32 %sum, !40, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !60)
  %sum = add i32 %a, %b, !dbg !60
    #dbg_value(!DIArgList(i32 %a, i32 7, i32 %sum), !40, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_arg, 2, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_mul, DW_OP_stack_value), !60)
    #dbg_value(i32 %sum, !40, !DIExpression(DW_OP_lit0, DW_OP_plus_uconst, 6), !60)
    #dbg_value(!{}, !40, !DIExpression(), !60)
    #dbg_declare_value(i32 %a, !40, !DIExpression(), !60)
    #dbg_label(!42, !60)
  store i32 %sum, ptr %slot, align 4, !dbg !60
  ret void, !dbg !61
}

!llvm.dbg.cu = !{!0, !2}
!llvm.module.flags = !{!3}
!types = !{!11, !12, !13, !14, !15, !16, !17, !18, !19, !22, !23, !24, !25, !26, !27}

!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, producer: "p", isOptimized: true, flags: "-O", runtimeVersion: 2, splitDebugFilename: "s", emissionKind: FullDebug, enums: !{!11}, retainedTypes: !{!10}, globals: !{!20}, imports: !{!4}, macros: !{!6}, dwoId: 9, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: None, rangesBaseAddress: true, sysroot: "/", sdk: "k")
!1 = !DIFile(filename: "a.hlsl", directory: "", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "text")
!2 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C_plus_plus, sourceLanguageVersion: 201703, file: !1, emissionKind: NoDebug)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "i", scope: !0, entity: !5, file: !1, line: 2, elements: !{})
!5 = !DINamespace(name: "hlsl", scope: !DIModule(scope: null, name: "m", configMacros: "c", includePath: "i", apinotes: "a", file: !1, line: 3, isDecl: true), exportSymbols: true)
!6 = !DIMacroFile(line: 1, file: !1, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 2, name: "N", value: "1")})
!10 = !DIBasicType(name: "int", size: 32, align: 32, dataSize: 24, encoding: DW_ATE_signed, num_extra_inhabitants: 3, flags: DIFlagBigEndian)
!11 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", file: !1, baseType: !10, size: 32, flags: DIFlagEnumClass, enumKind: DW_APPLE_ENUM_KIND_Closed, elements: !{!DIEnumerator(name: "a", value: -4), !DIEnumerator(name: "b", value: 18446744073709551615, isUnsigned: true), !DIEnumerator(name: "c", value: 0), !DIEnumerator(name: "d", value: 128)})
!12 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "C", scope: !5, file: !1, line: 4, size: 64, align: 64, offset: 8, flags: DIFlagPublic | DIFlagTypePassByValue, elements: !{!13, !31}, runtimeLang: DW_LANG_Swift, vtableHolder: !12, templateParams: !{!14, !15}, identifier: "id", annotations: !{}, num_extra_inhabitants: 2, specification: !11)
!13 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !12, file: !1, line: 5, baseType: !10, size: 3, align: 8, offset: 33, flags: DIFlagProtected | DIFlagBitField, extraData: i64 32, annotations: !{})
!14 = !DITemplateTypeParameter(name: "T", type: !10, defaulted: true)
!15 = !DITemplateValueParameter(name: "N", type: !10, defaulted: true, value: i32 4)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
!17 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, size: !DIExpression(DW_OP_constu, 8), rank: 2, dataLocation: !DIExpression(), associated: !21, allocated: !21, bitStride: i32 8, elements: !{!DISubrange(count: 0), !DISubrange(count: -1, lowerBound: 0), !DISubrange(lowerBound: -2, upperBound: !21, stride: 4), !DIGenericSubrange(count: !21, lowerBound: 1, stride: 2)})
!18 = !DIStringType(name: "s", stringLength: !21, stringLengthExpression: !DIExpression(), size: 16, align: 8, encoding: DW_ATE_ASCII)
!19 = !DISubrangeType(name: "r", scope: !5, file: !1, line: 6, size: 8, align: 8, baseType: !10, lowerBound: i64 1, upperBound: i64 9)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "g", linkageName: "_g", scope: !0, file: !1, line: 7, type: !10, isLocal: false, isDefinition: true, declaration: !13, templateParams: !{!14}, align: 32, annotations: !{})
!22 = !DICommonBlock(scope: !5, declaration: !21, name: "c", file: !1, line: 8)
!23 = !DIObjCProperty(name: "p", file: !1, line: 9, setter: "set", getter: "get", attributes: 7, type: !10)
!24 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "u")
!25 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_LLVM_SpirFunction, types: !{null, !10})
!26 = !DICompositeType(tag: DW_TAG_variant_part, discriminator: !13)
!27 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!10, null})
!30 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !1, file: !1, line: 10, type: !25, scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized | DISPFlagPure, unit: !0, templateParams: !{!14}, declaration: !31, retainedNodes: !{!40}, thrownTypes: !{!10}, annotations: !{}, targetFuncName: "t", keyInstructions: true)
!31 = !DISubprogram(name: "f", scope: !12, file: !1, type: !25, containingType: !12, virtualIndex: 2, thisAdjustment: -8, spFlags: DISPFlagVirtual)
!40 = !DILocalVariable(name: "a", arg: 1, scope: !30, file: !1, line: 10, type: !10, flags: DIFlagArtificial, align: 32, annotations: !{})
!41 = !DILocalVariable(scope: !43, type: !10)
!42 = !DILabel(scope: !30, name: "l", file: !1, line: 12, column: 3, isArtificial: true, coroSuspendIdx: 0)
!43 = !DILexicalBlockFile(scope: !44, file: !1, discriminator: 0)
!44 = distinct !DILexicalBlock(scope: !30, file: !1, line: 12, column: 1)
!50 = distinct !DIAssignID()
!60 = !DILocation(line: 12, column: 5, scope: !43, atomGroup: 3, atomRank: 1)
!61 = !DILocation(line: 0, scope: !30, inlinedAt: !62, isImplicitCode: true)
!62 = distinct !DILocation(line: 13, scope: !30)
