import { useEffect, useState, type ComponentType, type ReactNode } from "react";

export type OnDemand<Props> = ComponentType<Props> & { load: () => Promise<unknown> };

/**
 * A component whose code is loaded when it is first shown, or when `load` is called. React's own `lazy` would hold it
 * back for 300 ms even if it came at once.
 */
export function onDemand<Props extends object>(fetchCode: () => Promise<ComponentType<Props>>): OnDemand<Props> {
  let loaded: ComponentType<Props> | undefined;
  const load = async (): Promise<ComponentType<Props>> => (loaded ??= await fetchCode());

  function Placeholder(props: Props): ReactNode {
    const [{ Component, failure }, setCode] = useState<{ Component?: typeof loaded; failure?: Error }>({
      Component: loaded,
    });
    useEffect(() => {
      if (Component) return;
      load().then(
        (code) => setCode({ Component: code }),
        (cause: unknown) =>
          setCode({ failure: new Error("Its code could not be loaded. Reload the window.", { cause }) }),
      );
    }, [Component]);
    if (failure) throw failure;
    return Component ? <Component {...props} /> : null;
  }
  return Object.assign(Placeholder, { load });
}
