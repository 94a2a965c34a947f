"""Names and `function(keyword)`s that only some versions have. Written by tools/version_table.py."""

# Under the first and the last version that has them. The last is empty if the newest still does.
ONLY_IN = {
    ("NumPy", "2.0", "2.0"): """
        numpy.reshape(a)
    """,
    ("NumPy", "2.0", "2.2"): """
        numpy.compat numpy.ndarray.tostring
    """,
    ("NumPy", "2.0", "2.3"): """
        numpy.array2string(style) numpy.cdouble(imag) numpy.cdouble(real) numpy.complex128(imag) numpy.complex128(real)
        numpy.corrcoef(bias) numpy.corrcoef(ddof) numpy.finfo.smallest_normal numpy.generic.tostring numpy.in1d
        numpy.linalg.linalg numpy.nanpercentile(interpolation) numpy.nanquantile(interpolation) numpy.ndindex.ndincr
        numpy.percentile(interpolation) numpy.quantile(interpolation) numpy.reshape(newshape) numpy.save(fix_imports)
        numpy.trapz
    """,
    ("NumPy", "2.0", "2.4"): """
        numpy.row_stack
    """,
    ("NumPy", "2.1", ""): """
        numpy.astype(device) numpy.clip(max) numpy.clip(min) numpy.cumulative_prod numpy.cumulative_sum
        numpy.from_dlpack(copy) numpy.from_dlpack(device) numpy.generic.device numpy.generic.to_device
        numpy.ndarray.reshape(copy) numpy.reshape(copy) numpy.reshape(shape) numpy.set_printoptions(override_repr)
        numpy.strings.partition numpy.strings.rpartition numpy.testing.IS_EDITABLE numpy.testing.NOGIL_BUILD
        numpy.testing.check_support_sve numpy.testing.run_threaded numpy.unstack
    """,
    ("NumPy", "2.2", ""): """
        numpy.asanyarray(copy) numpy.asanyarray(device) numpy.matvec numpy.savez(allow_pickle)
        numpy.savez_compressed(allow_pickle) numpy.testing.IS_64BIT numpy.testing.IS_INSTALLED numpy.testing.NUMPY_ROOT
        numpy.trim_zeros(axis) numpy.vecmat
    """,
    ("NumPy", "2.3", ""): """
        numpy.strings.slice numpy.testing.BLAS_SUPPORTS_FPE numpy.unique(sorted)
    """,
    ("NumPy", "2.4", ""): """
        numpy.arange(step) numpy.arange(stop) numpy.array(ndmax) numpy.finfo.epsneg numpy.finfo.iexp numpy.finfo.machep
        numpy.finfo.negep numpy.finfo.nexp numpy.finfo.resolution numpy.matrix.ptp numpy.ndarray.argsort(stable)
        numpy.ndarray.ravel(order) numpy.ndarray.sort(stable) numpy.random.SeedSequence(n_children_spawned)
        numpy.zeros(device)
    """,
    ("NumPy", "2.5", ""): """
        numpy.argsort(descending) numpy.dtypes.register_dlpack_dtype numpy.generic.argsort(descending)
        numpy.generic.sort(descending) numpy.lib.stride_tricks.as_strided(check_bounds)
        numpy.ndarray.argsort(descending) numpy.ndarray.sort(descending) numpy.polynomial.polynomial.polyvalnd
        numpy.sort(descending)
    """,
    ("NumPy", "2.6", ""): """
        numpy.argpartition(descending) numpy.complex128.from_number numpy.dtypes.ComplexFloatingAbstractDType
        numpy.dtypes.FloatingAbstractDType numpy.dtypes.InexactAbstractDType numpy.dtypes.IntegerAbstractDType
        numpy.dtypes.NumberAbstractDType numpy.dtypes.SignedIntegerAbstractDType
        numpy.dtypes.UnsignedIntegerAbstractDType numpy.float64.from_number numpy.ma.assert_array_equal numpy.ma.minmax
        numpy.ma.unwrap numpy.minmax numpy.ndarray.argpartition(descending) numpy.ndarray.partition(descending)
        numpy.partition(descending) numpy.show_runtime(mode) numpy.testing.HAS_SUBPROCESSES numpy.testing.IS_IOS
        numpy.top_k numpy.typing.Array0D numpy.typing.Array1D numpy.typing.Array2D numpy.typing.Array3D
        numpy.typing.Array4D
    """,
    ("Python", "3.11", "3.11"): """
        asynchat asyncore distutils fractions.Fraction(_normalize) imp pathlib.Path.link_to pathlib.PosixPath.link_to
        pathlib.WindowsPath.link_to re.RegexFlag(boundary) re.RegexFlag(module) re.RegexFlag(names)
        re.RegexFlag(qualname) re.RegexFlag(start) re.RegexFlag(type) re.RegexFlag(value) smtpd
    """,
    ("Python", "3.11", "3.12"): """
        aifc audioop builtins.bytearray.count(sub) builtins.bytearray.endswith(suffix) builtins.bytearray.find(sub)
        builtins.bytearray.index(sub) builtins.bytearray.rfind(sub) builtins.bytearray.rindex(sub)
        builtins.bytearray.startswith(prefix) builtins.bytes.count(sub) builtins.bytes.endswith(suffix)
        builtins.bytes.find(sub) builtins.bytes.index(sub) builtins.bytes.rfind(sub) builtins.bytes.rindex(sub)
        builtins.bytes.startswith(prefix) builtins.str.count(sub) builtins.str.endswith(suffix) builtins.str.find(sub)
        builtins.str.index(sub) builtins.str.rfind(sub) builtins.str.rindex(sub) builtins.str.startswith(prefix) cgi
        cgitb chunk collections.ChainMap.fromkeys(iterable) crypt functools.reduce(function) functools.reduce(iterable)
        imghdr lib2to3 mailcap msilib nis nntplib ossaudiodev pipes re.RegexFlag.TEMPLATE re.error.add_note
        re.error.args re.error.with_traceback re.template sndhdr spwd sunau telnetlib time.ctime(seconds)
        time.strptime(format) typing.AsyncContextManager typing.ContextManager typing.Pattern uu xdrlib
    """,
    ("Python", "3.11", "3.13"): """
        typing.ForwardRef
    """,
    ("Python", "3.12", ""): """
        builtins.bool.is_integer builtins.int.is_integer collections.abc.Buffer csv.QUOTE_NOTNULL csv.QUOTE_STRINGS
        dataclasses.make_dataclass(module) fractions.Fraction.is_integer itertools.batched math.nextafter(steps)
        math.sumprod os.path.isjunction os.path.splitroot pathlib.Path.exists(follow_symlinks)
        pathlib.Path.glob(case_sensitive) pathlib.Path.is_junction pathlib.Path.match(case_sensitive)
        pathlib.Path.relative_to(walk_up) pathlib.Path.rglob(case_sensitive) pathlib.Path.walk
        pathlib.Path.with_segments pathlib.PosixPath.exists(follow_symlinks) pathlib.PosixPath.glob(case_sensitive)
        pathlib.PosixPath.is_junction pathlib.PosixPath.match(case_sensitive) pathlib.PosixPath.relative_to(walk_up)
        pathlib.PosixPath.rglob(case_sensitive) pathlib.PosixPath.walk pathlib.PosixPath.with_segments
        pathlib.PurePath.match(case_sensitive) pathlib.PurePath.relative_to(walk_up) pathlib.PurePath.with_segments
        pathlib.PurePosixPath.match(case_sensitive) pathlib.PurePosixPath.relative_to(walk_up)
        pathlib.PurePosixPath.with_segments pathlib.PureWindowsPath.match(case_sensitive)
        pathlib.PureWindowsPath.relative_to(walk_up) pathlib.PureWindowsPath.with_segments
        pathlib.WindowsPath.exists(follow_symlinks) pathlib.WindowsPath.glob(case_sensitive)
        pathlib.WindowsPath.is_junction pathlib.WindowsPath.match(case_sensitive)
        pathlib.WindowsPath.relative_to(walk_up) pathlib.WindowsPath.rglob(case_sensitive) pathlib.WindowsPath.walk
        pathlib.WindowsPath.with_segments random.Random.binomialvariate random.SystemRandom.binomialvariate
        random.binomialvariate re.RegexFlag.is_integer statistics.correlation(method) types.get_original_bases
        typing.TypeAliasType typing.override warnings.warn(skip_file_prefixes)
    """,
    ("Python", "3.13", ""): """
        array.array.clear builtins.PythonFinalizationError builtins.eval(globals) builtins.eval(locals)
        builtins.exec(globals) builtins.exec(locals) builtins.str.replace(count) copy.replace enum.EnumDict
        itertools.batched(strict) itertools.zip_longest(fillvalue) math.fma os.path.isdevdrive pathlib.Path.from_uri
        pathlib.Path.full_match pathlib.Path.glob(recurse_symlinks) pathlib.Path.group(follow_symlinks)
        pathlib.Path.is_dir(follow_symlinks) pathlib.Path.is_file(follow_symlinks) pathlib.Path.owner(follow_symlinks)
        pathlib.Path.parser pathlib.Path.read_text(newline) pathlib.Path.rglob(recurse_symlinks)
        pathlib.PosixPath.from_uri pathlib.PosixPath.full_match pathlib.PosixPath.glob(recurse_symlinks)
        pathlib.PosixPath.group(follow_symlinks) pathlib.PosixPath.is_dir(follow_symlinks)
        pathlib.PosixPath.is_file(follow_symlinks) pathlib.PosixPath.owner(follow_symlinks) pathlib.PosixPath.parser
        pathlib.PosixPath.read_text(newline) pathlib.PosixPath.rglob(recurse_symlinks) pathlib.PurePath.full_match
        pathlib.PurePath.parser pathlib.PurePosixPath.full_match pathlib.PurePosixPath.parser
        pathlib.PureWindowsPath.full_match pathlib.PureWindowsPath.parser pathlib.UnsupportedOperation
        pathlib.WindowsPath.from_uri pathlib.WindowsPath.full_match pathlib.WindowsPath.glob(recurse_symlinks)
        pathlib.WindowsPath.group(follow_symlinks) pathlib.WindowsPath.is_dir(follow_symlinks)
        pathlib.WindowsPath.is_file(follow_symlinks) pathlib.WindowsPath.owner(follow_symlinks)
        pathlib.WindowsPath.parser pathlib.WindowsPath.read_text(newline) pathlib.WindowsPath.rglob(recurse_symlinks)
        queue.LifoQueue.shutdown queue.PriorityQueue.shutdown queue.Queue.shutdown queue.ShutDown re.PatternError
        statistics.kde statistics.kde_random typing.NoDefault typing.ReadOnly typing.TypeIs typing.get_protocol_members
        typing.is_protocol warnings.deprecated
    """,
    ("Python", "3.14", ""): """
        annotationlib builtins.bytearray.resize builtins.complex.from_number builtins.float.from_number
        builtins.map(strict) builtins.memoryview.count builtins.memoryview.index compression dataclasses.Field(doc)
        dataclasses.Field.doc dataclasses.field(doc) dataclasses.make_dataclass(decorator) datetime.date.strptime
        datetime.time.strptime decimal.Decimal.from_number decimal.IEEEContext decimal.IEEE_CONTEXT_MAX_BITS
        fractions.Fraction.from_number functools.Placeholder functools.reduce(initial) heapq.heapify_max
        heapq.heappop_max heapq.heappush_max heapq.heappushpop_max heapq.heapreplace_max io.Reader io.Writer
        operator.is_none operator.is_not_none pathlib.Path.copy pathlib.Path.copy_into pathlib.Path.info
        pathlib.Path.is_relative_to(other) pathlib.Path.move pathlib.Path.move_into pathlib.Path.relative_to(other)
        pathlib.PosixPath.copy pathlib.PosixPath.copy_into pathlib.PosixPath.info
        pathlib.PosixPath.is_relative_to(other) pathlib.PosixPath.move pathlib.PosixPath.move_into
        pathlib.PosixPath.relative_to(other) pathlib.PurePath.is_relative_to(other) pathlib.PurePath.relative_to(other)
        pathlib.PurePosixPath.is_relative_to(other) pathlib.PurePosixPath.relative_to(other)
        pathlib.PureWindowsPath.is_relative_to(other) pathlib.PureWindowsPath.relative_to(other)
        pathlib.WindowsPath.copy pathlib.WindowsPath.copy_into pathlib.WindowsPath.info
        pathlib.WindowsPath.is_relative_to(other) pathlib.WindowsPath.move pathlib.WindowsPath.move_into
        pathlib.WindowsPath.relative_to(other) string.templatelib types.CapsuleType typing.evaluate_forward_ref
    """,
}
