import { Component, type ReactNode } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import { Failure } from "./states.tsx";

interface State {
  message: string | null;
}

/** Keeps a part that can't be drawn from blanking the rest of the window. */
export class ErrorBoundary extends Component<{ what: string; children: ReactNode }, State> {
  override state: State = { message: null };

  static getDerivedStateFromError(error: unknown): State {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    const { message } = this.state;
    if (message === null) return this.props.children;
    return <Failure what={this.props.what} message={message} retry={() => this.setState({ message: null })} />;
  }
}
